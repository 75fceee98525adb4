"""Alembic's entry point. The connection comes from dicefight.store.upgrade, already inside a transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True, transactional_ddl=True)
context.run_migrations()
