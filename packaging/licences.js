// Usage: node packaging/licences.js
// Prints the Debian package's copyright file: Easel's licence, and those of the code in its binary.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CHECKOUT = fileURLToPath(new URL("..", import.meta.url));

/** The Debian packages of C++ libraries that are wholly or largely headers. */
const HEADER_LIBRARIES = [
  "libcli11-dev",
  "libfmt-dev",
  "libspdlog-dev",
  "libtomlplusplus-dev",
  "nlohmann-json3-dev",
];

// Debian's file for Boost is 2 MB long, and the licence asks for no notice beside machine code.
const BOOST = {
  title: "Boost",
  text: "Under the Boost Software License 1.0: https://www.boost.org/LICENSE_1_0.txt",
};

const read = (...path) => readFileSync(join(...path), "utf8");

function headerLibrary(name) {
  return { title: name, text: read("/usr/share/doc", name, "copyright") };
}

function npmPackage([path, { version, license }]) {
  const title = `${path.split("node_modules/").at(-1)} ${version} (${license})`;
  const folder = join(CHECKOUT, path);
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length > 0) return { title, text: files.map((file) => read(folder, file)).join("\n") };
  if (license === "Unlicense") return { title, text: "Given to the public domain." };
  throw new Error(`${path} has no licence file to pass on.`);
}

/** All that the editor and the script engine may bundle: `dependencies`, and what those need. */
function npmPackages() {
  const { packages } = JSON.parse(read(CHECKOUT, "package-lock.json"));
  const isBundled = ([path, { dev, devOptional }]) =>
    path !== "" && !dev && !devOptional && !path.includes("@types/");
  return Object.entries(packages).filter(isBundled).map(npmPackage);
}

const notices = [
  { title: "Easel", text: read(CHECKOUT, "LICENSE") },
  BOOST,
  ...HEADER_LIBRARIES.map(headerLibrary),
  ...npmPackages(),
];

console.log("Easel's licence comes first. The others are for code that is built into its program.");
console.log("The shared libraries that it loads come in packages of their own.");
for (const { title, text } of notices) {
  console.log(`\n\n${title}\n${"=".repeat(title.length)}\n\n${text.trim()}`);
}
