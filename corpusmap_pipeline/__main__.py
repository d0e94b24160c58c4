import sys

from corpusmap_pipeline.cli import main

sys.exit(main())
