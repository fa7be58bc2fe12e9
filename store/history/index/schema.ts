/**
 * The index's tables. They hold ids, hashes, numbers and the states of threads and posts, and no text of a message:
 * SQLite leaves old copies of rows in its pages even with `secure_delete`, so text could not be erased.
 */

/** Raise this when a table, `applyLine` or the states that it makes change. An index of another version is rebuilt. */
export const INDEX_VERSION = 3;

export const TABLES = `
  -- A project that is read again or deleted is first retired, by clearing its folder. That hides all its rows
  -- at once, and they can then be removed a few at a time.
  CREATE TABLE projects (id INTEGER PRIMARY KEY, folder TEXT UNIQUE);
  CREATE TABLE files (project INT, name TEXT, stamp TEXT, PRIMARY KEY (project, name)) WITHOUT ROWID;
  CREATE TABLE damage (project INT, file TEXT, line INT);
  CREATE TABLE highest_seq (seq INT);
  INSERT INTO highest_seq VALUES (0);

  -- Only a thread that waits on the person has a waiting_seq. Both seqs give the order of the list, so they include a lead.
  CREATE TABLE threads (
    project INT, id TEXT, name_hash TEXT, section TEXT, last_seq INT, waiting_seq INT, running INT, state TEXT
  );
  CREATE TABLE counts (project INT, section TEXT, threads INT, PRIMARY KEY (project, section)) WITHOUT ROWID;
  -- Only a message or a reply has a state. A tombstone has no thread, and unsent text no offset. The session is the one
  -- that posted a message or took a reply. The key_hash of a turn's line is its id.
  CREATE TABLE lines (
    project INT, thread TEXT, seq INT, kind TEXT, id TEXT, offset INT, length INT,
    state TEXT, unsettled INT, session TEXT, key_hash TEXT
  );
  -- The end of a turn, with its conversation, for each other thread that shows it.
  CREATE TABLE shown_turns (project INT, thread TEXT, seq INT, id TEXT, shown_in TEXT);
  CREATE TABLE deliveries (project INT, thread TEXT, reply TEXT, seq INT, session TEXT, owed INT);
  CREATE TABLE blobs (
    thread TEXT, sha256 TEXT, project INT, in_draft INT, PRIMARY KEY (thread, sha256, project, in_draft)
  ) WITHOUT ROWID;
  CREATE TABLE deleted_sends (project INT, idempotency TEXT, PRIMARY KEY (idempotency, project)) WITHOUT ROWID;
`;

/**
 * Made after the tables are filled, which is several times quicker than before. Where a query writes `+column`,
 * that keeps SQLite from choosing the index on that column over a narrower one.
 */
export const INDEXES = `
  CREATE INDEX threads_by_id ON threads (id, project, section, last_seq, waiting_seq);
  CREATE INDEX threads_by_activity ON threads (section, last_seq);
  CREATE INDEX threads_by_project ON threads (project, section, last_seq);
  CREATE INDEX threads_by_wait ON threads (section, waiting_seq, project) WHERE waiting_seq NOT NULL;
  CREATE INDEX threads_by_age ON threads (project);
  CREATE INDEX threads_by_name ON threads (name_hash) WHERE name_hash NOT NULL;
  CREATE INDEX threads_running ON threads (id) WHERE running;
  CREATE INDEX lines_by_seq ON lines (seq);
  CREATE INDEX lines_by_thread ON lines (thread, seq);
  CREATE INDEX lines_by_session ON lines (session, seq) WHERE session NOT NULL;
  CREATE INDEX posts_by_id ON lines (id) WHERE state NOT NULL;
  CREATE INDEX posts_by_key ON lines (key_hash) WHERE key_hash NOT NULL;
  CREATE INDEX deliveries_by_session ON deliveries (session, owed, seq);
  CREATE INDEX deliveries_by_reply ON deliveries (thread, reply);
  CREATE INDEX turns_by_place ON shown_turns (shown_in, seq);
  CREATE INDEX turns_by_thread ON shown_turns (thread);

  INSERT INTO counts SELECT project, section, count(*) FROM threads GROUP BY project, section;
  CREATE TRIGGER thread_added AFTER INSERT ON threads BEGIN
    INSERT INTO counts VALUES (new.project, new.section, 1) ON CONFLICT DO UPDATE SET threads = threads + 1;
  END;
  CREATE TRIGGER thread_moved AFTER UPDATE OF section ON threads WHEN new.section != old.section BEGIN
    UPDATE counts SET threads = threads - 1 WHERE project = old.project AND section = old.section;
    INSERT INTO counts VALUES (new.project, new.section, 1) ON CONFLICT DO UPDATE SET threads = threads + 1;
  END;
  CREATE TRIGGER thread_removed AFTER DELETE ON threads BEGIN
    UPDATE counts SET threads = threads - 1 WHERE project = old.project AND section = old.section;
    DELETE FROM lines WHERE thread = old.id AND project = old.project;
    DELETE FROM deliveries WHERE thread = old.id AND project = old.project;
    DELETE FROM shown_turns WHERE thread = old.id AND project = old.project;
    DELETE FROM blobs WHERE thread = old.id AND project = old.project;
  END;
`;

/** Joins a table's rows to their project's folder, which leaves out those of retired projects. */
export const LIVE = "CROSS JOIN projects ON projects.id = project AND folder NOT NULL";

/** The id of the project whose folder is the first parameter. */
export const PROJECT = "(SELECT id FROM projects WHERE folder = ?1)";
