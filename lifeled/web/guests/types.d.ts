// What the server sends to the teacher's panel and to a guest's page.

/** The answer of api/guests. */
interface Guests {
  invitation: Invitation | null;
  max_guests: number;
  guests: ListedGuest[];
  votes: Record<string, number | undefined>;
  offers: ListedOffer[];
}

interface Invitation {
  link: string;
  qr: string[];
  is_local: boolean;
}

interface ListedGuest {
  number: number;
  name: string;
  here: boolean;
}

interface ListedOffer {
  number: number;
  name: string;
  preview: string[];
}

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
  board: GuestBoard;
  vote: string | null;
  offer: string | null;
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
  can_rewind: boolean;
  can_undo: boolean;
  can_redo: boolean;
}
