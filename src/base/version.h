#ifndef BASE_VERSION_H
#define BASE_VERSION_H

#define WINNOW_VERSION "0.2.0"

#endif
