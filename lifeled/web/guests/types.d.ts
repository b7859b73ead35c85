// What the server sends to the teacher's panel and to a guest's page.

/** The answer of api/guests. */
interface Guests {
  invitation: Invitation | null;
  max_guests: number;
  guests: ListedGuest[];
  votes: Record<string, number | undefined>;
  trouble: string;
}

interface Invitation {
  link: string;
  qr: string[];
  is_local: boolean;
}

interface ListedGuest {
  number: number;
  name: string;
  standings: Standing[];
  here: boolean;
  has_work: boolean;
  offer: { count: number; preview: string[] } | null;
}

/** How the key of one phone stands. The server says "ended" of any that it does not know. */
type Standing = "in" | "asking" | "refused" | "moved" | "removed" | "displaced" | "ended";

/** One message of a guest's stream. `table` is null while the daemon does not answer. */
interface GuestSight {
  table: WatchedTable | null;
  own: GuestsOwn;
}

interface WatchedTable {
  size: Pair;
  rows: string[];
  light: string;
  generation: number;
  population: number;
  paused: boolean;
  lesson: Lesson | null;
}

interface GuestsOwn {
  number: number;
  name: string;
  board: GuestBoard;
  vote: string | null;
  may_vote: boolean;
  offer: { count: number; state: "waiting" | "accepted" | "declined" | null };
}

interface GuestBoard {
  size: Pair;
  rows: string[];
  neighbors: string[];
  next: string[];
  generation: number;
  population: number;
  paused: boolean;
  states: number[][] | null;
  rule: string;
  rule_words: string;
  edges: string;
  edits: number;
  file: string;
  can_rewind: boolean;
  can_undo: boolean;
  can_redo: boolean;
}
