std = "luajit"
globals = {"picket"}
read_globals = {"minetest", table = {fields = {"copy"}}}
