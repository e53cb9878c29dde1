CREATE TABLE posts (
  n       INTEGER PRIMARY KEY,
  blog    TEXT NOT NULL,
  slug    TEXT NOT NULL,
  id      TEXT NOT NULL,
  title   TEXT NOT NULL,
  summary TEXT NOT NULL,
  tags    TEXT NOT NULL,
  owner   TEXT NOT NULL,
  byline  TEXT NOT NULL,
  date    TEXT NOT NULL,
  lang    TEXT NOT NULL,
  status  TEXT NOT NULL,
  rev     TEXT NOT NULL,
  -- Last, so that reading a head stops short of them.
  extra   TEXT NOT NULL,
  body    TEXT NOT NULL,
  UNIQUE (blog, slug)
);

-- This and record_revisions keep a scan off the pages that hold the texts.
CREATE INDEX post_revisions ON posts (blog, slug, rev);

CREATE TABLE listings (
  blog  TEXT NOT NULL,
  list  TEXT NOT NULL,
  place TEXT NOT NULL,
  post  INTEGER NOT NULL,
  PRIMARY KEY (blog, list, place)
) WITHOUT ROWID;

CREATE TABLE lists (
  blog TEXT NOT NULL,
  list TEXT NOT NULL,
  size INTEGER NOT NULL,
  PRIMARY KEY (blog, list)
) WITHOUT ROWID;

CREATE TABLE records (
  blog  TEXT NOT NULL,
  shelf TEXT NOT NULL,
  name  TEXT NOT NULL,
  rev   TEXT NOT NULL,
  value BLOB NOT NULL,
  UNIQUE (blog, shelf, name)
);

CREATE INDEX record_revisions ON records (blog, shelf, name, rev);

CREATE TABLE counters (
  blog  TEXT NOT NULL,
  owner TEXT NOT NULL,
  name  TEXT NOT NULL,
  total INTEGER NOT NULL,
  PRIMARY KEY (blog, owner, name)
) WITHOUT ROWID;

-- billet makes the tokens, so FTS5 need only split them at spaces.
CREATE VIRTUAL TABLE search USING fts5 (
  tokens, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '+#'"
);

CREATE TRIGGER unindex AFTER DELETE ON posts WHEN old.status = 'published' BEGIN
  DELETE FROM search WHERE rowid = old.n;
END;
