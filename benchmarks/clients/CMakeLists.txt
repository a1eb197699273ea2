brushfire_benchmark(clients_benchmark clients.cpp LIBRARIES brushfire_components_validator brushfire_walk
                    brushfire_loaders)
