import {
  Antenna,
  ArrowRightLeft,
  BellDot,
  BellRing,
  BookOpen,
  Bot,
  Box,
  Braces,
  Brackets,
  CalendarClock,
  CircleCheck,
  Code,
  Cookie,
  Database,
  DatabaseZap,
  Download,
  FileInput,
  FileOutput,
  FileText,
  GitBranch,
  GitFork,
  Globe,
  Hash,
  Heading,
  KeyRound,
  Layers,
  Link,
  ListOrdered,
  ListPlus,
  LogIn,
  type LucideIcon,
  Pencil,
  Play,
  Plus,
  Puzzle,
  RefreshCw,
  Repeat,
  Reply,
  RotateCw,
  Rows3,
  ScrollText,
  Search,
  SearchCheck,
  Send,
  ShieldAlert,
  Sparkles,
  Split,
  StickyNote,
  Terminal,
  Timer,
  Trash2,
  Trophy,
  Undo2,
  Users,
  Variable,
  Workflow,
} from "lucide-react";

const CUSTOM_PREFIX = "user_defined.";

/** The palette's groups, and the icon of each type, in the palette's order. */
const GROUPS: Record<string, Record<string, LucideIcon>> = {
  Logic: {
    jsrunner: Code,
    if: Split,
    switch: GitBranch,
    foreachloop: Repeat,
    forloop: ListOrdered,
    while: RefreshCw,
    orchestrator: GitFork,
    retry: RotateCw,
    wait: Timer,
    wait_for_event: BellDot,
    gate: CircleCheck,
  },
  "Request and reply": {
    entrypoint: LogIn,
    error_handler: ShieldAlert,
    response: Reply,
    httpgetrequestbody: FileText,
    httpgetparam: Link,
    httpgetheader: Heading,
    httpsetheader: Heading,
    httpgetcookie: Cookie,
    httpsetcookie: Cookie,
  },
  Database: {
    db_getall: Rows3,
    db_getsingle: Search,
    db_insert: Plus,
    db_insertbulk: ListPlus,
    db_update: Pencil,
    db_delete: Trash2,
    db_count: Hash,
    db_exists: SearchCheck,
    db_native: Database,
    db_transaction: Layers,
    db_rollback: Undo2,
  },
  Data: {
    setvar: Variable,
    getvar: Braces,
    transformer: ArrowRightLeft,
    arrayops: Brackets,
    kv_operations: KeyRound,
    kv_raw: DatabaseZap,
    consolelog: ScrollText,
  },
  "Calls and messages": {
    httprequest: Globe,
    fetch: Download,
    tg: Send,
    queue_send: Antenna,
    send_event: BellRing,
    trigger_workflow: CalendarClock,
    pipeline: Workflow,
  },
  AI: { claude: Sparkles, codex: Bot, swarm: Users, tournament: Trophy, kb: BookOpen },
  "This machine": { shell: Terminal, action: Play, readfile: FileInput, writefile: FileOutput },
  Other: { sticky_note: StickyNote },
};

interface PaletteEntry {
  group: string;
  icon: LucideIcon;
  rank: number;
}

const PALETTE_ENTRIES = new Map(
  Object.entries(GROUPS)
    .flatMap(([group, icons]) =>
      Object.entries(icons).map(([type, icon]) => ({ type, group, icon })),
    )
    .map(({ type, group, icon }, rank) => [type, { group, icon, rank }]),
);

export function paletteEntryOf(type: string): PaletteEntry {
  if (type.startsWith(CUSTOM_PREFIX)) return { group: "Custom blocks", icon: Puzzle, rank: -1 };
  return PALETTE_ENTRIES.get(type) ?? { group: "Other", icon: Box, rank: PALETTE_ENTRIES.size };
}
