package dev.headroom.apps;

import java.util.List;
import org.springframework.data.repository.ListCrudRepository;

interface AppRepository extends ListCrudRepository<AppRow, String> {
    List<AppRow> findAllByOrderById();
}
