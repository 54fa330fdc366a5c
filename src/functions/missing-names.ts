// What DuckDB has and morseldb lacks. A name is looked for here only when nothing else has it. A test keeps the lists whole.

import type { MissingNames } from './missing.js';

/** A `*` stands for any text. Such names also cover the best-known extensions. */
function anyOf(names: string): RegExp {
  return new RegExp(`^(${names.trim().split(/\s+/).join('|').replaceAll('*', '.*')})$`, 'i');
}

export const MISSING_NAMES: MissingNames = {
  function: anyOf(`
    bitstring_byte_comparable combine combine_aggr create_sort_key current_connection_id current_query_id
    current_transaction_id currval duckdb_format_sql fill finalize format_pg_type get_block_size get_type getvariable
    hive_partition_component icu_sort_key index_key invoke json_copy_strftime_if_date
    json_copy_strftime_if_timestamp json_deserialize_sql json_serialize_plan json_serialize_sql make_type
    map_to_pg_oid nextval parse_duckdb_log_message pg_conf_load_time pg_postmaster_start_time pg_sleep setval
    sleep_ms stats sum_no_overflow to_aggregate_state txid_current union_extract union_tag union_value unpivot_list
    vector_type vertex_extract write_log __between __cast __internal_* collate_* icu_collate_* st_* variant_*`),
  'table function': anyOf(`
    arrow_scan arrow_scan_dumb check_peg_parser checkpoint create_external_resource deregister_external_resource
    destroy_external_resource disable_logging disable_profiling enable_logging enable_profiling force_checkpoint
    glob histogram histogram_values icu_calendar_names json_execute_serialized_sql parquet_bloom_probe
    parquet_file_metadata parquet_full_metadata parquet_kv_metadata parquet_metadata parquet_schema
    register_external_resource register_external_resource_type seq_scan sniff_csv sql_auto_complete sql_tokenize
    summary test_all_types test_vector_types truncate_duckdb_logs which_secret duckdb_* pragma_*
    read_* st_* delta_* iceberg_* mysql_*
    postgres_* sqlite_*`),
  setting: anyOf(`
    access_mode active_grammar_extensions allow_community_extensions allow_extension_repositories
    allow_extensions_metadata_mismatch allow_parser_override_extension allow_persistent_secrets
    allow_unredacted_secrets allow_unsigned_extensions allowed_configs allowed_directories allowed_paths
    approximate_join_order_threshold arrow_large_buffer_size arrow_lossless_conversion arrow_output_list_view
    arrow_output_version asof_loop_join_threshold async_threads auto_checkpoint_skip_wal_threshold
    autoinstall_extension_repository autoinstall_known_extensions autoload_known_extensions binary_as_string
    block_allocator_memory cache_local_files catalog_error_max_schemas checkpoint_on_detach checkpoint_threshold
    current_dialect current_transaction_invalidation_policy custom_extension_repository custom_user_agent
    default_block_size default_collation default_secret_storage default_transaction_invalidation_policy
    delim_join_as_cte dialect_compatibility_mode disable_database_invalidation disable_parquet_prefetching
    disable_timestamptz_casts disabled_compression_methods disabled_filesystems disabled_log_types
    disabled_optimizers duckdb_api dynamic_or_filter_threshold enable_external_file_cache enable_fsst_vectors
    enable_geoparquet_conversion enable_http_metadata_cache enable_logging enable_macro_dependencies
    enable_optimistic_write enable_optimizer enable_profiling enable_progress_bar_print enable_view_dependencies
    enabled_log_types error_on_division_by_zero errors_as_json experimental_metadata_reuse explain_output
    extension_directories extension_repository_directory external_threads file_search_path
    force_column_metadata_reuse force_compression fsync_mode geometry_minimum_shredding_size home_directory
    ieee_floating_point_ops ignore_unknown_crs immediate_transaction_mode index_scan_max_count index_scan_percentage
    initial_column_segment_size json_geometry_format late_materialization_max_rows legacy_disable_null_type
    lock_configuration log_query_path logging_level logging_mode logging_storage max_execution_time
    max_expression_depth max_streaming_buffer_size max_temp_directory_size max_vacuum_tasks merge_join_threshold
    nested_loop_join_threshold operator_memory_limit order_by_non_integer_literal ordered_aggregate_threshold
    parquet_metadata_cache parquet_prefetch_column_gap partitioned_write_flush_threshold
    partitioned_write_max_open_files password perfect_ht_threshold pin_threads pivot_filter_threshold pivot_limit
    prefer_range_joins prefetch_all_parquet_files preserve_identifier_case profile_output profiling_coverage
    profiling_output profiling_renderer_settings progress_bar_time read_ahead_depth redact_http_logs
    regex_match_operator_semantics scalar_subquery_error_on_multiple_rows scheduler_process_partial schema
    search_path secret_directory show_behavior standard_vector_size storage_block_prefetch
    storage_compatibility_version streaming_buffer_size table_function_identifier_conversion temp_directory
    temp_file_encryption tracked_metrics user username validate_external_file_cache variant_minimum_shredding_size
    wal_autocheckpoint wal_autocheckpoint_entries warnings_as_errors write_buffer_row_group_count
    write_buffer_row_group_memory_limit zstd_min_string_length allocator_* debug_* external_file_cache_* http_* s3_*`),
};
