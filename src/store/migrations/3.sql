-- Which file each part of a row's text came from, as JSON. It is NULL in the rows of earlier versions.
ALTER TABLE steps ADD COLUMN sources TEXT;
ALTER TABLE answers ADD COLUMN sources TEXT;
