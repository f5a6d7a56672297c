target_sources(picket_engine PRIVATE
  drop_redundant_edits.c edit_budget.c edit_call.c edit_dry_run.c edit_commit.c edit_export.c edit_format1.c
  edit_record.c edit_relations.c edit_anonymise.c edit_lifetime.c prepare_shapes.c edit_store.c edit_zones.c
  edit_layers.c named_values.c patch.c patched_zone.c named_value_table.c world_reload.c world_zones.c
  zone_change_plan.c zones_export.c zones_view.c)
