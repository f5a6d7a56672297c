std = "luajit"
globals = {"picket"}
read_globals = {"minetest"}
