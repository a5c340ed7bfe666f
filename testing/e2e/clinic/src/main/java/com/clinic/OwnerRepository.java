package com.clinic;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;

interface OwnerRepository extends JpaRepository<Owner, Long> {
    List<Owner> findByCity(String city);

    @Modifying
    @Query("update Owner o set o.name = :name where o.id = :id")
    void rename(long id, String name);

    @Modifying
    @Query("update Owner o set o.city = :city where o.id = :id")
    void move(long id, String city);

    @Query(nativeQuery = true, value = """
            select count(*) from owners o
            where (select sum(cents) from invoices i where i.owner_id = o.id and i.state <> 'written-off') > 7654321
            """)
    long countDebtors();
}
