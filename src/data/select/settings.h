/* Settings are not data: an agent reads them in order to edit them, and needs their exact text. */
#ifndef DATA_SETTINGS_H
#define DATA_SETTINGS_H

#include "base/str.h"

/* Whether the file's name is that of a program's settings. */
bool is_settings_file(Str path);

#endif
