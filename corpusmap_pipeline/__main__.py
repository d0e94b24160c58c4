import sys

from corpusmap_pipeline.interfaces.cli import main

sys.exit(main())
