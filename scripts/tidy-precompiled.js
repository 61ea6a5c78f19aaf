// Parses the libraries that most files include once, which spares clang-tidy a third of its time.

import { exec } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

const COMMON_INCLUDES = ["chrono", "fmt/format.h", "nlohmann/json.hpp"].map(
  (name) => `#include <${name}>\n`,
);
const FLAGS_IN_COMMAND = /^\S+ (.*) -o /;

/** Precompiled headers in `folder`. `compiler` must be of clang-tidy's version. */
export class PrecompiledLibraries {
  #compiler;
  #folder;
  #headersByFlags = new Map();

  constructor(compiler, folder) {
    this.#compiler = compiler;
    this.#folder = folder;
    writeFileSync(join(folder, "common.h"), COMMON_INCLUDES.join(""));
  }

  /**
   * Returns clang-tidy's arguments for a file that `command` compiles. `texts` are the file and its
   * project headers. It gets no library that they lack, so a missing include still shows.
   */
  async argumentsFor(command, texts) {
    const isIncluded = (line) => texts.some((text) => text.includes(line));
    if (!COMMON_INCLUDES.every(isIncluded)) return [];

    const [, flags] = command.match(FLAGS_IN_COMMAND);
    if (!this.#headersByFlags.has(flags)) this.#headersByFlags.set(flags, this.#compile(flags));
    return ["--extra-arg=-include-pch", `--extra-arg=${await this.#headersByFlags.get(flags)}`];
  }

  async #compile(flags) {
    const name = `common${this.#headersByFlags.size}.pch`;
    // Through the shell, since CMake has quoted the flags for one.
    await promisify(exec)(
      `${this.#compiler} ${flags} -fpch-instantiate-templates -x c++-header common.h -o ${name}`,
      { cwd: this.#folder },
    );
    return join(this.#folder, name);
  }
}
