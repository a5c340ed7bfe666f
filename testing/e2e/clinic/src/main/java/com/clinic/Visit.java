package com.clinic;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "visits")
class Visit {
    @Id
    long id;

    String reason = "";
}
