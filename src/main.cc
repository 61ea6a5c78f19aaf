#include "cli/commands.h"

int main(int argc, char** argv) { return easel::run_command_line(argc, argv); }
