import sys

from scenewright.cli.main import main

sys.exit(main())
