package com.clinic;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.List;

@Entity
@Table(name = "owners")
class Owner {
    @Id
    long id;

    String name = "";
    String city = "";

    @OneToMany
    @JoinColumn(name = "owner_id")
    List<Pet> pets = new ArrayList<>();
}
