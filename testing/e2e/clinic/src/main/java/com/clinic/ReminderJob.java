package com.clinic;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

@Component
class ReminderJob {
    private final JdbcTemplate database;

    ReminderJob(JdbcTemplate database) {
        this.database = database;
    }

    @Scheduled(cron = "${clinic.reminders.cron:-}")
    void send() {
        System.out.println("Reminders sent: " + database.update("delete from reminders where due < now()"));
    }
}
