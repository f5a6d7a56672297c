fx_version 'cerulean'
game 'gta5'

description 'Reports players to Picket, and raises its alarms as events'
version '0.2.0'

server_only 'yes'
dependency '/onesync'
server_script 'server.js'
