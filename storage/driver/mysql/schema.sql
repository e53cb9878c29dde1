-- Keys are binary: the usual collations ignore case, accents and trailing spaces.
CREATE TABLE IF NOT EXISTS posts (
  n       BIGINT AUTO_INCREMENT PRIMARY KEY,
  blog    VARBINARY(40) NOT NULL,
  slug    VARBINARY(255) NOT NULL,
  id      VARCHAR(64) NOT NULL,
  title   TEXT NOT NULL,
  summary TEXT NOT NULL,
  tags    MEDIUMTEXT NOT NULL,
  owner   VARCHAR(32) NOT NULL,
  byline  TEXT NOT NULL,
  date    VARCHAR(32) NOT NULL,
  lang    VARCHAR(35) NOT NULL,
  status  VARCHAR(16) NOT NULL,
  rev     VARBINARY(255) NOT NULL,
  extra   MEDIUMTEXT NOT NULL,
  body    MEDIUMTEXT NOT NULL,
  UNIQUE (blog, slug)
) ENGINE InnoDB, ROW_FORMAT DYNAMIC, CHARSET utf8mb4;

CREATE TABLE IF NOT EXISTS listings (
  blog  VARBINARY(40) NOT NULL,
  list  VARBINARY(1280) NOT NULL,
  place VARBINARY(280) NOT NULL,
  post  BIGINT NOT NULL,
  PRIMARY KEY (blog, list, place)
) ENGINE InnoDB, ROW_FORMAT DYNAMIC;

CREATE TABLE IF NOT EXISTS lists (
  blog VARBINARY(40) NOT NULL,
  list VARBINARY(1280) NOT NULL,
  size BIGINT NOT NULL,
  PRIMARY KEY (blog, list)
) ENGINE InnoDB, ROW_FORMAT DYNAMIC;

CREATE TABLE IF NOT EXISTS records (
  blog  VARBINARY(40) NOT NULL,
  shelf VARBINARY(640) NOT NULL,
  name  VARBINARY(512) NOT NULL,
  rev   VARBINARY(255) NOT NULL,
  value MEDIUMBLOB NOT NULL,
  PRIMARY KEY (blog, shelf, name)
) ENGINE InnoDB, ROW_FORMAT DYNAMIC;

CREATE TABLE IF NOT EXISTS counters (
  blog  VARBINARY(40) NOT NULL,
  owner VARBINARY(512) NOT NULL,
  name  VARBINARY(512) NOT NULL,
  total BIGINT NOT NULL,
  PRIMARY KEY (blog, owner, name)
) ENGINE InnoDB, ROW_FORMAT DYNAMIC;

-- Last, so that finding its row shows the rest to be there.
CREATE TABLE IF NOT EXISTS billet_format (
  format INT PRIMARY KEY
) ENGINE InnoDB
