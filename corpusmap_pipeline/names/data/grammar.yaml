# The words before a noun that show whether it is a name, in several languages.
indefinite: >-
  a an another any each every some ein eine einem einen einer eines jede jedem jeden jeder jedes kein
  keine keinen un une chaque una cada uma um een
definite: >-
  the der die das dem den des am beim im ins vom zum zur le la les du au aux el los las del het il
# A common noun in the singular needs an article after these, and a name does not.
bare: >-
  about at by for from in into of on to use uses using via with without auf aus bei für mit nach ohne
  von zu über avec chez dans de pour sans sur con en para por sin sobre
