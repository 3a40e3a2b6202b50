-- The database and its two roles. Run once, with psql 15 or later, as a superuser.
\set ON_ERROR_STOP on
\getenv owner_password OWNER_PASSWORD
\getenv serving_password SERVING_PASSWORD

-- Migrates and restores.
CREATE ROLE owner LOGIN PASSWORD :'owner_password';
-- Serves. It owns nothing, and `pitbook manage migrate` grants it what it needs.
CREATE ROLE pitbook LOGIN PASSWORD :'serving_password';

CREATE DATABASE pitbook OWNER owner ENCODING 'UTF8' TEMPLATE template0;
REVOKE ALL ON DATABASE pitbook FROM PUBLIC;
GRANT CONNECT ON DATABASE pitbook TO pitbook;
