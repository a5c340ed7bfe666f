create role clinic login;

create table owners (id bigint primary key, name text not null, city text not null);
create table pets (id bigint primary key, owner_id bigint not null, name text not null);
create table visits (id bigint primary key, pet_id bigint not null, reason text not null);
create table vets (id bigint primary key, name text not null);
create table reminders (id bigint primary key, due date not null);
-- The index on owner_id is missing on purpose.
create table invoices (id bigint primary key, owner_id bigint not null, cents bigint not null, state text not null);
create index on pets (owner_id);
create index on visits (pet_id);

insert into owners select n, 'Owner ' || n, 'City ' || n % 30 from generate_series(1, 300) n;
-- Owner 1 is a shelter with 376 pets. The others have two each.
insert into pets select n, 1, 'Stray ' || n from generate_series(1, 376) n;
insert into pets select 1000 + n, n / 2, 'Pet ' || n from generate_series(4, 601) n;
insert into visits select id * 2 + n, id, 'Check-up' from pets, generate_series(0, 1) n;
insert into vets select n, 'Vet ' || n from generate_series(1, 6) n;
insert into invoices select n, 1 + n % 300, n % 9000, 'open' from generate_series(1, 100000) n;

grant all on all tables in schema public to clinic;
analyze;
