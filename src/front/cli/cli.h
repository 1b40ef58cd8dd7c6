/* The command line: reads the arguments, runs one operation, prints its reply. */
#ifndef FRONT_CLI_H
#define FRONT_CLI_H

typedef enum { EXIT_OK = 0, EXIT_ERROR = 1, EXIT_USAGE = 2, EXIT_GATE = 3 } ExitCode;

ExitCode cli_main(int argc, char **argv);

#endif
