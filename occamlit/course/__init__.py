"""Assignments: checks for students, and handouts and grading for instructors.

``check`` needs NumPy alone, and ``commands`` imports with the base dependencies. The other modules
need the ``course`` extra. Each imports only from those listed before it:

``check``
    Assertions with hints, which the check cells of an assignment call.
``formats``
    Cell ids, checksums, and reading and writing files.
``authoring``
    Parsing a master and generating its handout.
``execution``
    Running cells in a worker process, under resource limits.
``lms``
    Finding submissions and aligning each with its master.
``marking``
    Automatic and manual scores, and the reports.
``grading``
    ``grade``, which runs these stages for a class.
``commands``
    The ``handouts`` and ``grade`` subcommands.
"""
