ackbridge_shipped_plugin(examples ship.cpp convert.cpp invoice.cpp)
ackbridge_shipped_plugin(example_in_c split_lines.c)
