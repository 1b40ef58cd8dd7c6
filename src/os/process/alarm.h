/* Ends the process with a last word when its time is up, whatever it is doing. A process sets at most one alarm. */
#ifndef OS_ALARM_H
#define OS_ALARM_H

#include "base/str.h"

/* After `ms`, writes `last_word` to standard output and exits at once: with 0, unless that write fails. */
void alarm_set(int64_t ms, Str last_word);
/* If this returns, the alarm has not rung and never will. It may be called again. */
void alarm_cancel(void);

#endif
