-- The recaps of OOMs and traces count each build's rows too. Any that were made without those are made again.
insert into recap_marks (app_number, subject, hour)
select app_number, subject, start from recaps where subject in ('ooms', 'traces') and not whole_day;

delete from recaps where subject in ('ooms', 'traces');
