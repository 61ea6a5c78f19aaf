import { flatten } from "./commands.js";

const CLOSING_SECTIONS = String.raw`.SH ENVIRONMENT
.TP
.B EASEL_DATA
The data folder, unless
.B \-\-data
names one.
.TP
.BR EASEL_URL ", " EASEL_TOKEN
The admin port's URL and a token, for commands that call a running server.
.TP
.B EASEL_SECRET_KEY
64 hexadecimal digits, in place of the data folder's
.IR secret.key .
.TP
.BI EASEL_ TABLE _ KEY
A key of
.IR easel.toml ,
such as
.BR EASEL_SERVER_LISTEN .
.TP
.BR EASEL_CLUSTER_POSTGRES ", " EASEL_CLUSTER_NATS
The URLs that make this server a node of a cluster, if
.I easel.toml
does not give them.
.SH FILES
.TP
.I ~/.local/share/easel
The default data folder. Settings go in its
.IR easel.toml .
.TP
.I /var/lib/easel
The home of the Debian package's service. To act on that server, run commands as
.BR "sudo \-u easel easel" .
.TP
.I /etc/default/easel
That service's environment, if you write one.
.SH EXIT STATUS
0 on success, 1 for a refusal or a failure, and 2 for a wrong command line.
.SH SEE ALSO
The manual starts at
.I share/doc/easel/README.md
under the prefix that Easel is installed in, such as
.IR /usr .
`;

/** Returns easel(1), in roff. */
export function manPage(root, version) {
  // Each command takes these, so the page gives them once.
  const common = new Set(root.options.flatMap((option) => option.names));
  const commands = flatten(root).filter((command) => command.subcommands.length === 0);
  return [
    `.TH EASEL 1 "" "${version}" "User Commands"`,
    ".SH NAME",
    String.raw`easel \- serve backends that are drawn as graphs of blocks`,
    ".SH SYNOPSIS",
    String.raw`\fBeasel\fR \fICOMMAND\fR [\fIOPTIONS\fR]`,
    ".SH DESCRIPTION",
    escape(root.description),
    ".SH OPTIONS",
    ...root.options.flatMap(describeOption),
    ".SH COMMANDS",
    ...commands.flatMap((command) => describeCommand(command, common)),
    CLOSING_SECTIONS,
  ].join("\n");
}

function describeCommand({ usage, description, positionals, options }, common) {
  return [
    `.SS ${escape(usage)}`,
    escape(description),
    ...positionals.flatMap(describePositional),
    ...options.filter((option) => !common.has(option.names[0])).flatMap(describeOption),
  ];
}

function describePositional({ label, description, choices }) {
  return [".TP", italic(label), escape(description || (choices?.join(" or ") ?? ""))];
}

function describeOption({ names, label, choices, description, isRequired }) {
  const value = label ? ` ${italic(choices?.join("|") ?? label)}` : "";
  const term = names.map(bold).join(", ") + value + (isRequired ? " (required)" : "");
  return [".TP", term, escape(description)];
}

const bold = (text) => `\\fB${escape(text)}\\fR`;
const italic = (text) => `\\fI${escape(text)}\\fR`;

function escape(text) {
  const glyphs = { "\\": "\\e", "-": "\\-", "`": "\\(ga", "~": "\\(ti", '"': "\\(dq" };
  return text.replace(/[\\\-`~"]/g, (sign) => glyphs[sign]).replace(/^[.']/gm, "\\&$&");
}
