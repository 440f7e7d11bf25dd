CREATE TABLE `attempts` (
	`id` integer PRIMARY KEY NOT NULL,
	`instance` integer NOT NULL,
	`configuration` integer NOT NULL,
	`seed` integer NOT NULL,
	`superseded` integer DEFAULT 0 NOT NULL,
	`status` text NOT NULL,
	`value` real,
	`time_limit` real,
	`stopped` text,
	`evaluations` integer,
	`iterations` integer,
	`seconds` real NOT NULL,
	`worker` integer NOT NULL,
	`run` integer NOT NULL,
	`finished_at` integer NOT NULL,
	`makespan` real,
	`mean_completion` real,
	`weighted_completion` real,
	`mean_response` real,
	`imbalance` real,
	`load_ratio` real,
	`count_deviation` real,
	`utilisation` real,
	`cost` real,
	`energy` real,
	`reported` text,
	`error` text,
	`trace` blob,
	`solution` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `attempts_by_trial` ON `attempts` (`instance`,`configuration`,`seed`,`superseded`);--> statement-breakpoint
CREATE INDEX `attempts_unsuccessful` ON `attempts` (`instance`,`configuration`,`seed`) WHERE status <> 'ok' AND superseded = 0;--> statement-breakpoint
CREATE TABLE `best_solutions` (
	`revision` integer NOT NULL,
	`instance` integer NOT NULL,
	`attempt` integer NOT NULL,
	`cost` real NOT NULL,
	`solution` text NOT NULL,
	PRIMARY KEY(`revision`, `instance`),
	FOREIGN KEY (`revision`) REFERENCES `revisions`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `blobs` (
	`hash` text PRIMARY KEY NOT NULL,
	`content` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `configurations` (
	`id` integer PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`params` text NOT NULL,
	`budget` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `configurations_hash_unique` ON `configurations` (`hash`);--> statement-breakpoint
CREATE TABLE `identity` (
	`id` text PRIMARY KEY NOT NULL,
	`fingerprint` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `instances` (
	`id` integer PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`tasks` integer,
	`machines` integer,
	`lower_bound` real,
	FOREIGN KEY (`hash`) REFERENCES `blobs`(`hash`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `instances_hash_unique` ON `instances` (`hash`);--> statement-breakpoint
CREATE TABLE `requests` (
	`revision` integer NOT NULL,
	`stage` text NOT NULL,
	`entry` integer NOT NULL,
	`configuration` integer NOT NULL,
	`first_instance` integer NOT NULL,
	`first_seed` integer NOT NULL,
	`last_instance` integer NOT NULL,
	`last_seed` integer NOT NULL,
	PRIMARY KEY(`revision`, `stage`, `entry`, `configuration`, `first_instance`, `first_seed`),
	FOREIGN KEY (`revision`) REFERENCES `revisions`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`configuration`) REFERENCES `configurations`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `revision_entries` (
	`revision` integer NOT NULL,
	`position` integer NOT NULL,
	`name` text NOT NULL,
	`solver` text NOT NULL,
	PRIMARY KEY(`revision`, `position`),
	FOREIGN KEY (`revision`) REFERENCES `revisions`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `revision_instances` (
	`revision` integer NOT NULL,
	`position` integer NOT NULL,
	`instance` integer NOT NULL,
	`name` text NOT NULL,
	`group` text,
	`held_out` integer NOT NULL,
	PRIMARY KEY(`revision`, `position`),
	FOREIGN KEY (`revision`) REFERENCES `revisions`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`instance`) REFERENCES `instances`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `revisions` (
	`id` integer PRIMARY KEY NOT NULL,
	`sweep` text NOT NULL,
	`number` integer NOT NULL,
	`hash` text NOT NULL,
	`objective` text NOT NULL,
	`direction` text NOT NULL,
	`timeout` real,
	`planned` integer NOT NULL,
	`version` text NOT NULL,
	`created_at` integer NOT NULL,
	`definition` text NOT NULL,
	`plan` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `revisions_by_sweep` ON `revisions` (`sweep`,`number`);--> statement-breakpoint
CREATE TABLE `runs` (
	`id` integer PRIMARY KEY NOT NULL,
	`token` text NOT NULL,
	`revision` integer NOT NULL,
	`state` text NOT NULL,
	`started_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`progress` text,
	`counted_through` integer,
	FOREIGN KEY (`revision`) REFERENCES `revisions`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `runs_token_unique` ON `runs` (`token`);--> statement-breakpoint
CREATE INDEX `runs_by_revision` ON `runs` (`revision`);--> statement-breakpoint
CREATE TABLE `submissions` (
	`revision` integer PRIMARY KEY NOT NULL,
	FOREIGN KEY (`revision`) REFERENCES `revisions`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `workers` (
	`id` integer PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`host` text NOT NULL,
	`cpu` text NOT NULL,
	`version` text NOT NULL,
	`fingerprint` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `workers_name_unique` ON `workers` (`name`);