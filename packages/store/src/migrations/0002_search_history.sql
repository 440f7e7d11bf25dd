-- Format 2's views, which a blank database has just been given. The migration runner makes the current ones.
DROP VIEW IF EXISTS `ranking`;
DROP VIEW IF EXISTS `_ranking`;
DROP VIEW IF EXISTS `summary`;
DROP VIEW IF EXISTS `_cells`;
DROP VIEW IF EXISTS `sweeps`;
DROP VIEW IF EXISTS `_tallies`;
DROP VIEW IF EXISTS `history`;
DROP VIEW IF EXISTS `results`;
DROP VIEW IF EXISTS `_attempts`;
DROP VIEW IF EXISTS `_revisions`;
-- The tables of attempts and requests can hold many millions of rows, so they are altered in place and never copied.
DROP TABLE IF EXISTS `__drizzle_migrations`;
--> statement-breakpoint
CREATE TABLE `sweep_names` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`name` text NOT NULL,
	`merged_name` text
);
CREATE UNIQUE INDEX `sweep_names_name_unique` ON `sweep_names` (`name`);
INSERT INTO `sweep_names` (`name`) SELECT `sweep` FROM `revisions` GROUP BY `sweep` ORDER BY min(`id`);
--> statement-breakpoint
CREATE TABLE `new_revisions` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`sweep` integer,
	`number` integer NOT NULL,
	`objective` text NOT NULL,
	`direction` text NOT NULL,
	`aggregate` text,
	`declared` text,
	`bounded_metric` text,
	`timeout` real,
	`began_after` integer NOT NULL,
	`retries` integer NOT NULL,
	`confirmed_early` integer NOT NULL,
	`closed_after` integer,
	`planned` integer NOT NULL,
	`version` text NOT NULL,
	`created_at` integer NOT NULL,
	`definition` text NOT NULL,
	`plan` text NOT NULL,
	FOREIGN KEY (`sweep`) REFERENCES `sweep_names`(`id`) ON UPDATE no action ON DELETE no action
);
-- Format 2 showed every revision the latest attempts, so each begins after all of them.
INSERT INTO `new_revisions`
SELECT r.id, s.id, number, objective, direction, NULL, NULL,
	CASE plan ->> '$.problem.name' WHEN 'scheduling' THEN 'makespan' END,
	timeout, (SELECT coalesce(max(id), 0) FROM `attempts`), 0, 0, NULL, planned, version, created_at, definition,
	json_remove(plan, '$.search.version')
FROM `revisions` AS r JOIN `sweep_names` AS s ON s.name = r.sweep;
DROP TABLE `revisions`;
ALTER TABLE `new_revisions` RENAME TO `revisions`;
ALTER TABLE `revisions` ADD `objectives` text;
CREATE UNIQUE INDEX `revisions_by_sweep` ON `revisions` (`sweep`,`number`);
--> statement-breakpoint
CREATE TABLE `new_runs` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`token` text NOT NULL,
	`revision` integer NOT NULL,
	`state` text NOT NULL,
	`started_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`progress` text,
	`counted_through` integer,
	`shard` text,
	FOREIGN KEY (`revision`) REFERENCES `revisions`(`id`) ON UPDATE no action ON DELETE no action
);
INSERT INTO `new_runs` SELECT *, NULL FROM `runs`;
DROP TABLE `runs`;
ALTER TABLE `new_runs` RENAME TO `runs`;
CREATE UNIQUE INDEX `runs_token_unique` ON `runs` (`token`);
CREATE INDEX `runs_by_revision` ON `runs` (`revision`);
--> statement-breakpoint
CREATE TABLE `new_instances` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`hash` text NOT NULL,
	`features` text,
	`lower_bound` real,
	FOREIGN KEY (`hash`) REFERENCES `blobs`(`hash`) ON UPDATE no action ON DELETE no action
);
INSERT INTO `new_instances`
SELECT id, hash, CASE WHEN tasks IS NOT NULL THEN json_object('tasks', tasks, 'machines', machines) END, lower_bound
FROM `instances`;
DROP TABLE `instances`;
ALTER TABLE `new_instances` RENAME TO `instances`;
CREATE UNIQUE INDEX `instances_hash_unique` ON `instances` (`hash`);
--> statement-breakpoint
CREATE TABLE `metric_slots` (
	`problem` text NOT NULL,
	`name` text NOT NULL,
	`slot` integer NOT NULL,
	PRIMARY KEY(`problem`, `name`)
);
INSERT INTO `metric_slots` VALUES
	('scheduling', 'makespan', 0),
	('scheduling', 'mean_completion', 1),
	('scheduling', 'weighted_completion', 2),
	('scheduling', 'mean_response', 3),
	('scheduling', 'imbalance', 4),
	('scheduling', 'load_ratio', 5),
	('scheduling', 'count_deviation', 6),
	('scheduling', 'utilisation', 7),
	('scheduling', 'cost', 8),
	('scheduling', 'energy', 9);
ALTER TABLE `attempts` RENAME COLUMN `makespan` TO `slot_0`;
ALTER TABLE `attempts` RENAME COLUMN `mean_completion` TO `slot_1`;
ALTER TABLE `attempts` RENAME COLUMN `weighted_completion` TO `slot_2`;
ALTER TABLE `attempts` RENAME COLUMN `mean_response` TO `slot_3`;
ALTER TABLE `attempts` RENAME COLUMN `imbalance` TO `slot_4`;
ALTER TABLE `attempts` RENAME COLUMN `load_ratio` TO `slot_5`;
ALTER TABLE `attempts` RENAME COLUMN `count_deviation` TO `slot_6`;
ALTER TABLE `attempts` RENAME COLUMN `utilisation` TO `slot_7`;
ALTER TABLE `attempts` RENAME COLUMN `cost` TO `slot_8`;
ALTER TABLE `attempts` RENAME COLUMN `energy` TO `slot_9`;
ALTER TABLE `attempts` RENAME COLUMN `reported` TO `metrics`;
--> statement-breakpoint
ALTER TABLE `attempts` ADD `other_values` text;
ALTER TABLE `attempts` ADD `is_repeat` integer;
ALTER TABLE `attempts` ADD `steps` integer;
UPDATE `attempts` SET `is_repeat` = 1 WHERE id IN (
	SELECT later.id FROM `attempts` AS earlier CROSS JOIN `attempts` AS later USING (instance, configuration, seed)
	WHERE earlier.superseded <> 0 AND later.id > earlier.id
);
--> statement-breakpoint
-- Format 2 accepted any count of evaluations that a solver reported. The limits are those of core's overspending.ts.
-- The error keeps the value, and the solver's own metrics and its solution stay.
UPDATE `attempts` SET status = 'failed', value = NULL, stopped = NULL,
	slot_0 = NULL, slot_1 = NULL, slot_2 = NULL, slot_3 = NULL, slot_4 = NULL,
	slot_5 = NULL, slot_6 = NULL, slot_7 = NULL, slot_8 = NULL, slot_9 = NULL,
	error = 'the solver reported ' || evaluations || ' evaluations, but its budget is '
		|| (SELECT budget ->> 'evaluations' FROM `configurations` WHERE id = `attempts`.configuration) || char(10)
		|| printf('its value of %!.17g does not count; keep to the budget, or raise it', value)
WHERE status = 'ok' AND metrics IS NOT NULL AND evaluations > (
	SELECT (budget ->> 'evaluations') * iif(budget ->> 'restart', 2.1, 1.1)
	FROM `configurations` WHERE id = `attempts`.configuration
);
UPDATE `runs` SET `counted_through` = NULL, `progress` = NULL WHERE (SELECT changes()) > 0;
DELETE FROM `best_solutions` WHERE (SELECT status FROM `attempts` WHERE id = attempt) <> 'ok';
--> statement-breakpoint
DROP INDEX `attempts_unsuccessful`;
CREATE INDEX `attempts_irregular` ON `attempts` (`instance`,`configuration`,`seed`) WHERE (status <> 'ok' OR superseded <> 0 OR is_repeat IS NOT NULL OR seconds > 1);
--> statement-breakpoint
-- A success that took longer than a revision's timeout now counts as a timeout there, so its runs' counts are void.
UPDATE `runs` SET `counted_through` = NULL, `progress` = NULL WHERE revision IN (
	SELECT id FROM `revisions` WHERE timeout < (SELECT max(seconds) FROM `attempts` WHERE status = 'ok')
);
--> statement-breakpoint
ALTER TABLE `requests` ADD `position` integer;
ALTER TABLE `requests` ADD `heard` text;
ALTER TABLE `requests` ADD `cut_attempt` integer;
ALTER TABLE `requests` ADD `cut_step` integer;
ALTER TABLE `requests` ADD `cut_cap` real;
ALTER TABLE `requests` ADD `cut_seconds` real;
ALTER TABLE `revisions` ADD `cutoff` real;
ALTER TABLE `revisions` ADD `penalty` real;
-- A search's requests were inserted in the order of asking.
UPDATE `requests` SET `position` = numbered.position FROM (
	SELECT q.rowid AS request, row_number() OVER (PARTITION BY q.revision, q.entry, c.budget ORDER BY q.rowid) AS position
	FROM `requests` AS q CROSS JOIN `configurations` AS c ON c.id = q.configuration
	WHERE q.stage = 'search' AND q.revision IN (SELECT id FROM `revisions` WHERE plan ->> '$.search.strategy' <> 'grid')
) AS numbered WHERE `requests`.rowid = numbered.request;
--> statement-breakpoint
CREATE TABLE `searches` (
	`revision` integer NOT NULL,
	`entry` integer NOT NULL,
	`budget` text NOT NULL,
	`strategy_version` integer NOT NULL,
	`adopted` integer NOT NULL,
	`hints` text NOT NULL,
	`is_over` integer DEFAULT false NOT NULL,
	PRIMARY KEY(`revision`, `entry`, `budget`),
	FOREIGN KEY (`revision`) REFERENCES `revisions`(`id`) ON UPDATE no action ON DELETE no action
);
CREATE TABLE `entry_evidence` (
	`revision` integer NOT NULL,
	`position` integer NOT NULL,
	`recorded_at` integer NOT NULL,
	`evidence` text NOT NULL,
	PRIMARY KEY(`revision`, `position`),
	FOREIGN KEY (`revision`) REFERENCES `revisions`(`id`) ON UPDATE no action ON DELETE no action
);
CREATE TABLE `revision_sources` (
	`revision` integer PRIMARY KEY NOT NULL,
	`sources` text NOT NULL,
	FOREIGN KEY (`revision`) REFERENCES `revisions`(`id`) ON UPDATE no action ON DELETE no action
);
CREATE TABLE `search_turns` (
	`revision` integer NOT NULL,
	`entry` integer NOT NULL,
	`budget` text NOT NULL,
	`turn` integer NOT NULL,
	`position` integer NOT NULL,
	`heard` text,
	`limit` text,
	`cut_attempt` integer,
	`cut_step` integer,
	`cut_cap` real,
	`cut_seconds` real,
	PRIMARY KEY(`revision`, `entry`, `budget`, `turn`),
	FOREIGN KEY (`revision`) REFERENCES `revisions`(`id`) ON UPDATE no action ON DELETE no action
);
CREATE TABLE `attempt_steps` (
	`attempt` integer NOT NULL,
	`step` integer NOT NULL,
	`value` real,
	`metrics` text,
	`seconds` real NOT NULL,
	PRIMARY KEY(`attempt`, `step`)
);
CREATE TABLE `attempt_logs` (
	`attempt` integer PRIMARY KEY NOT NULL,
	`content` blob NOT NULL
);
CREATE TABLE `live_trials` (
	`id` integer PRIMARY KEY NOT NULL,
	`revision` integer NOT NULL,
	`configuration` integer NOT NULL,
	`instance` integer NOT NULL,
	`seed` integer NOT NULL,
	`name` integer NOT NULL,
	`description` text NOT NULL,
	`worker` text NOT NULL,
	`execution` real NOT NULL,
	`began_after` integer NOT NULL,
	`full_steps` integer,
	`seconds` real NOT NULL,
	`seen_at` integer NOT NULL,
	`unfinished` text,
	`last_line` text
);
CREATE TABLE `live_steps` (
	`live` integer NOT NULL,
	`step` integer NOT NULL,
	`value` real,
	`seconds` real NOT NULL,
	`metrics` text NOT NULL,
	PRIMARY KEY(`live`, `step`)
);
CREATE TABLE `live_output` (
	`live` integer NOT NULL,
	`stream` text NOT NULL,
	`from_line` integer NOT NULL,
	`to_line` integer NOT NULL,
	`text` text NOT NULL,
	PRIMARY KEY(`live`, `stream`, `from_line`)
);
CREATE TABLE `attempt_files` (
	`attempt` integer NOT NULL,
	`kind` text NOT NULL,
	`path` text NOT NULL,
	`hash` text NOT NULL,
	`bytes` integer NOT NULL,
	PRIMARY KEY(`attempt`, `kind`, `path`)
);
--> statement-breakpoint
CREATE INDEX `attempt_files_by_hash` ON `attempt_files` (`hash`);
--> statement-breakpoint
CREATE TABLE `sought_files` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`attempt` integer NOT NULL,
	`pattern` text NOT NULL,
	`problem` text,
	`may_pass` integer,
	`rerun_value` real
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sought_files_by_attempt` ON `sought_files` (`attempt`,`pattern`);
--> statement-breakpoint
CREATE TABLE `pinned_attempts` (
	`revision` integer NOT NULL,
	`instance` integer NOT NULL,
	`configuration` integer NOT NULL,
	`seed` integer NOT NULL,
	`attempt` integer NOT NULL,
	PRIMARY KEY(`revision`, `instance`, `configuration`, `seed`),
	FOREIGN KEY (`revision`) REFERENCES `revisions`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `kept_configurations` (
	`revision` integer NOT NULL,
	`configuration` integer NOT NULL,
	PRIMARY KEY(`revision`, `configuration`),
	FOREIGN KEY (`revision`) REFERENCES `revisions`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `checkpoints` (
	`configuration` integer NOT NULL,
	`instance` integer NOT NULL,
	`seed` integer NOT NULL,
	`revision` integer NOT NULL,
	`step` integer NOT NULL,
	`cost` real,
	`saved_after` integer NOT NULL,
	`description` text NOT NULL,
	`hashes` text NOT NULL,
	`bytes` integer NOT NULL,
	PRIMARY KEY(`configuration`, `instance`, `seed`),
	FOREIGN KEY (`revision`) REFERENCES `revisions`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `file_folders` (
	`path` text PRIMARY KEY NOT NULL
);
