# Titles that stand before a surname, by the sex that they show.
female: dame frau madame miss mlle mme mrs ms señora señorita sra srta
male: herr herrn monsieur mr señor sir
either: doctor dr mx prof professor
