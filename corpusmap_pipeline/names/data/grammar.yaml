# The words before a noun that show whether it is a name, by language. They cannot be pooled:
# "de" is an article in Dutch and a preposition in French.
#   indefinite, definite: articles and the like
#   bare: a common noun in the singular needs an article after these, and a name does not
en:
  indefinite: a an another any each every some
  definite: the
  bare: about at by for from in into of on to use uses using via with without
de:
  indefinite: ein eine einem einen einer eines jede jedem jeden jeder jedes kein keine keinen
  definite: der die das dem den des am beim im ins vom zum zur
  bare: auf aus bei für in mit nach ohne via von zu über
es:
  indefinite: un una cada
  definite: el la los las del al
  bare: con para por sin sobre
fr:
  indefinite: un une chaque
  definite: le la les du au aux
  bare: avec chez dans pour sans sur
it:
  indefinite: un uno una ogni
  definite: il lo la i gli le del della dei delle al alla nel nella
  bare: con per senza su
nl:
  indefinite: een elk elke ieder iedere geen
  definite: de het
  bare: bij in met naar op over uit van via voor zonder
pt:
  indefinite: um uma cada
  definite: o a os as do da dos das no na ao
  bare: com para por sem sobre
