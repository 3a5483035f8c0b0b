from bookcheck.cli import main

raise SystemExit(main())
