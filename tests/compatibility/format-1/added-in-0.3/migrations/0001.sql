CREATE TABLE users (id int, email text);
CREATE INDEX one_email ON users (email);
