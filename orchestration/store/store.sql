-- Store format 1. A change here needs a new format version and a migration.
create table format (version integer not null);

create table calls (
    key varchar not null,
    run_id varchar,
    stage varchar not null,
    model varchar not null,
    completed boolean not null,
    outcome varchar not null,  -- JSON: the reply if the call completed, else why not
    prompt_tokens integer not null,
    cached_tokens integer not null,
    completion_tokens integer not null,
    cost double not null
);

create table revisions (model varchar not null, requested varchar not null, revision varchar not null);

create table runs (
    run_id varchar primary key,
    started_at timestamp not null,
    finished_at timestamp,
    settings varchar not null,
    versions varchar not null,
    model_revisions varchar not null
);

create table steps (
    run_id varchar not null,
    stage varchar not null,
    model varchar not null,
    cache_hits bigint not null,
    seconds double not null
);
