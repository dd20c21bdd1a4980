treeatlas_module(commands PUBLIC treeatlas::report PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(treeatlas_commands PRIVATE ${TREEATLAS_LIGHT_OPTIMISATION})
