def close_account(customers, customer_id):
    del customers[customer_id]
