package com.clinic;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.List;

@Entity
@Table(name = "pets")
class Pet {
    @Id
    long id;

    String name = "";

    @OneToMany
    @JoinColumn(name = "pet_id")
    List<Visit> visits = new ArrayList<>();
}
