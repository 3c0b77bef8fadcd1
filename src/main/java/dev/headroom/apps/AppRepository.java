package dev.headroom.apps;

import java.util.List;
import java.util.Optional;
import org.springframework.data.repository.ListCrudRepository;

interface AppRepository extends ListCrudRepository<AppRow, String> {
    List<AppRow> findAllByOrderById();

    Optional<AppRow> findByNumber(int number);
}
