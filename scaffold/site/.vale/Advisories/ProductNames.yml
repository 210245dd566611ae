extends: substitution
message: "a product name is misspelled; write '%s', not '%s'"
level: error
# Names in lower case pass, because commands, packages and ids are spelled that way.
ignorecase: false
swap:
  Arango[dD]b: ArangoDB
  Cent[oO]s: CentOS
  Clickhouse: ClickHouse
  CouchBase: Couchbase
  ElasticSearch: Elasticsearch
  Github: GitHub
  Javascript: JavaScript
  Maria[dD]b: MariaDB
  Mongo[dD]b: MongoDB
  My[sS]ql|MYSQL: MySQL
  Postgre[sS]ql|PostGreSQL|PostgresSQL|Postgres SQL: PostgreSQL
  Rocks[dD]b: RocksDB
  Sqlite|SQlite|SQLLite: SQLite
