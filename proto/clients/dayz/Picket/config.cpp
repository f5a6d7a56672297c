class CfgPatches
{
	class Picket
	{
		requiredAddons[] = {"DZ_Data", "DZ_Scripts"};
	};
};

class CfgMods
{
	class Picket
	{
		dir = "Picket";
		name = "Picket";
		type = "mod";
		dependencies[] = {"Mission"};

		class defs
		{
			class missionScriptModule
			{
				value = "";
				files[] = {"Picket/scripts/5_Mission"};
			};
		};
	};
};
