// Without these, two MERGEs at once could each create the node.
CREATE CONSTRAINT billet_blog IF NOT EXISTS FOR (n:Blog) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT billet_lock IF NOT EXISTS FOR (n:Lock) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT billet_post IF NOT EXISTS FOR (n:Post) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT billet_list IF NOT EXISTS FOR (n:List) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT billet_row IF NOT EXISTS FOR (n:Row) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT billet_counter IF NOT EXISTS FOR (n:Counter) REQUIRE n.key IS UNIQUE;

// A node's relationships have no order, so a page is a range of this index.
CREATE INDEX billet_on IF NOT EXISTS FOR ()-[r:ON]-() ON r.key;
CALL db.awaitIndex('billet_on', 50)
