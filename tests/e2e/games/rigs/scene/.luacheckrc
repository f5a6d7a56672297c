std = "luajit"
globals = {"minetest"}
read_globals = {"picket", "vector"}
