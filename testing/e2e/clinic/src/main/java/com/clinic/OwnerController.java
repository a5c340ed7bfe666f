package com.clinic;

import java.util.List;
import java.util.concurrent.Semaphore;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OwnerController {
    record OwnerView(String name, String city, List<String> pets) {}

    private final OwnerRepository owners;
    private final Semaphore approvals = new Semaphore(0);

    OwnerController(OwnerRepository owners) {
        this.owners = owners;
    }

    @GetMapping("/owners/{ownerId}")
    OwnerView show(@PathVariable long ownerId) {
        Owner owner = owners.findById(ownerId).orElseThrow();
        return new OwnerView(
                owner.name, owner.city, owner.pets.stream().map(pet -> pet.name).toList());
    }

    @GetMapping("/owners")
    List<String> search(@RequestParam String city) {
        return owners.findByCity(city).stream().map(owner -> owner.name).toList();
    }

    /** An N+1: each pet's visits are loaded lazily. */
    @GetMapping("/owners/{ownerId}/visits")
    int countVisits(@PathVariable long ownerId) {
        int visits = 0;
        for (Pet pet : owners.findById(ownerId).orElseThrow().pets) {
            visits += pet.visits.size();
        }
        return visits;
    }

    /** Scans all invoices once for each owner. */
    @GetMapping("/debtors")
    long countDebtors() {
        return owners.countDebtors();
    }

    @PostMapping("/owners/{ownerId}/name")
    @Transactional
    void rename(@PathVariable long ownerId, @RequestParam String name) {
        owners.rename(ownerId, name);
    }

    /** Keeps its connection, and its lock on the owner's row, until someone approves. */
    @PostMapping("/owners/{ownerId}/city")
    @Transactional
    void move(@PathVariable long ownerId, @RequestParam String city) throws InterruptedException {
        owners.move(ownerId, city);
        approvals.acquire();
    }

    @PostMapping("/approvals")
    void approve() {
        approvals.release();
    }
}
