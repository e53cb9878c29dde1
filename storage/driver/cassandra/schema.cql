CREATE TABLE IF NOT EXISTS {keyspace}.blog_entries (
  blog text, slug text, stamp bigint, replaced bigint,
  id text, title text, summary text, tags text, owner text, byline text, date text,
  lang text, status text, rev text, extra text, body text,
  PRIMARY KEY ((blog, slug))
);

CREATE TABLE IF NOT EXISTS {keyspace}.tagged_posts (
  blog text, list text, place text,
  slug text, id text, title text, summary text, tags text, owner text, byline text, date text,
  lang text, status text, rev text,
  PRIMARY KEY ((blog, list), place)
);

CREATE TABLE IF NOT EXISTS {keyspace}.lists (
  blog text, list text,
  PRIMARY KEY (blog, list)
);

CREATE TABLE IF NOT EXISTS {keyspace}.records (
  blog text, shelf text, name text, rev text, value blob,
  PRIMARY KEY ((blog, shelf), name)
);

-- Every save leaves a tombstone in one partition here, and a read fails at
-- 100,000 of them. An intent that comes back does no harm, so they go at once.
CREATE TABLE IF NOT EXISTS {keyspace}.intents (
  blog text, shelf text, name text, rev text, value blob,
  PRIMARY KEY ((blog, shelf), name)
) WITH gc_grace_seconds = 0 AND memtable_flush_period_in_ms = 60000;

CREATE TABLE IF NOT EXISTS {keyspace}.counters (
  blog text, owner text, name text, total counter,
  PRIMARY KEY ((blog, owner), name)
);

-- Last, so that finding it shows the rest to be there.
CREATE TABLE IF NOT EXISTS {keyspace}.blogs (
  blog text PRIMARY KEY, format int
)
